<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.hawser</groupId>
    <artifactId>hawser-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hawser-launcher</artifactId>
  <description>Starts and supervises jobs; the hawser command</description>

  <dependencies>
    <dependency>
      <groupId>org.hawser</groupId>
      <artifactId>hawser-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- Other hosts find a JDK as this one does. -->
      <resource>
        <directory>../scripts</directory>
        <includes>
          <include>common.sh</include>
        </includes>
        <targetPath>org/hawser/internal/launcher/remote</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
